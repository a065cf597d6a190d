function values = gdbridge_randi(bounds, varargin)
  % VALUES = gdbridge_randi (BOUNDS, ...)
  % Stands in for randi with one uniform draw for each value, which Python can do alike.
  low = merge(isscalar(bounds), 1, double(bounds(1)));
  count = double(bounds(end)) - low + 1;
  if count < 1 || any(bounds ~= fix(bounds))
    error('randi: the bounds must be whole numbers, the lower one first');
  elseif nargin > 1 && ischar(varargin{end})
    values = cast(gdbridge_randi(bounds, varargin{1:end - 1}), varargin{end});
  else
    shares = rand(varargin{:});
    gdbridge_ranges(shares, count);
    values = low + floor(shares * count);
  end
end
