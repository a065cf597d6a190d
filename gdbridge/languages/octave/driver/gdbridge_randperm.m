function order = gdbridge_randperm(count, varargin)
  % ORDER = gdbridge_randperm (COUNT, ...)   stands in for randperm
  % gdbridge_randperm ('start')              starts a case
  % The first shuffle of each COUNT never starts with 1, since a shuffle that moves nothing would hide one that is
  % missing. It is known by its first uniform number, so a repeated seed repeats it. Later shuffles are fair.
  persistent counts = [] first_shares = [];
  mlock();  % outlives a `clear all` in the user's code
  if ischar(count)
    counts = first_shares = [];
    return
  end
  state = rand('state');
  share = rand();
  rand('state', state);
  order = randperm(count, varargin{:});
  if ~isempty(order)
    gdbridge_ranges(share, double(count));
  end
  if numel(order) > 1
    if ~any(counts == count)
      counts(end + 1) = double(count);
      first_shares(end + 1) = share;
    end
    if order(1) == 1 && share == first_shares(counts == count)
      order = rem(order, double(count)) + 1;
    end
  end
end
