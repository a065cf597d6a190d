function ranges = gdbridge_ranges(shares, count)
  % gdbridge_ranges (SHARES, COUNT)   notes that each of these uniform numbers chooses one of COUNT values
  % RANGES = gdbridge_ranges ()       ends a case, and gives a column [share; count] for each of its first choices
  persistent noted = zeros(2, 0);
  mlock();  % outlives a `clear all` in the user's code
  room = 1000 - columns(noted);
  if ~nargin
    ranges = noted;
    noted = zeros(2, 0);
  elseif room
    shares = shares(1:builtin('min', room, end))(:)';
    noted = [noted, [shares; count + 0 * shares]];
  end
end
