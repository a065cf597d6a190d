function varargout = gdbridge_draw(kind, name, varargin)
  % [...] = gdbridge_draw (KIND, NAME, ...)
  % Stand in for the graphics function NAME, of a kind that stand_ins.py describes. Nothing is drawn.
  persistent current = [] held = false;  % the current axes are made only when code asks about them
  mlock();  % outlives a `clear all` in the user's code
  if nargin == 2 && nargout && any(strcmp(kind, {'lines', 'points', 'surface'}))
    gdbridge_unset(name);
  end
  target = [];
  if nargin > 2 && isa(varargin{1}, 'gdbridge_graphic') && gdbridge_is_handle(varargin{1})
    target = varargin{1};
    varargin(1) = [];
  end
  varargout = {};
  count = 1;
  data = {};
  switch kind
    case 'lines'
      [count, data] = lines_of(name, varargin);
    case 'points'
      data = points_of(name, varargin);
      if ~all(cellfun(@isvector, varargin)) || (name(end) == '3' && nargin > 7)  % there may be several series
        count = NaN;
      end
    case 'picture'
      count = merge(any(strcmp(name, {'plotyy', 'plotmatrix', 'pie', 'pie3', 'bar3', 'gscatter', 'slice'})), NaN, 1);
    case 'surface'
      data = surface_of(name, varargin);
    case 'axes'
      current = [];
      held = false;
    case 'hold'
      if strcmp(name, 'ishold')
        varargout = {held};
      else
        held = merge(isempty(varargin), ~held, ~any(strcmp(varargin, 'off')));
      end
      return
    case {'gca', 'setting'}
      if ~isobject(current)
        current = gdbridge_graphic(1);
      end
      if ~isobject(target)
        target = current;
      elseif ~isempty(varargin)  % the target may be the current axes under another handle
        current = [];
      end
      if kind(1) == 'g'
        varargout = {current};
      else
        varargout = setting(target, name, varargin, nargout);
      end
      return
  end
  if ~held && any(strcmp(kind, {'lines', 'points', 'surface', 'picture'}))
    current = [];
  end
  if ~nargout
    return
  end
  for k = 1:nargout
    varargout{k} = gdbridge_graphic(merge(k > 1 && kind(1) ~= 's', NaN, count));
  end
  first = find(cellfun('isclass', varargin, 'char'), 1);
  if ~isempty(first)  % the pairs of a name and a value come last
    set(varargout{end}, varargin{first + mod(numel(varargin) - first + 1, 2):end});
  end
  if count == 1
    set(varargout{end}, data{:});
  end
  if nargout == 2 && strcmp(name, 'stairs')
    varargout = stairs_of(varargin{:});
  elseif any(strcmp(name, {'contour', 'contourf', 'contour3'}))
    varargout{1} = contours_of(leading_numbers(varargin));
  end
end

function outputs = setting(target, name, given, count)
  % Set or read the property of the axes that a function such as ylim is named for.
  name = regexprep(name, {'^caxis$', '(tick|label)s$'}, {'clim', '$1'});
  if strcmp(name, 'axis')
    if ~isempty(given) && isnumeric(given{1}) && numel(given{1}) >= 4
      setting(target, 'xlim', {given{1}(1:2)}, 0);
      setting(target, 'ylim', {given{1}(3:4)}, 0);
    elseif ~all(strcmp(given, 'on') | strcmp(given, 'off'))
      set(target, 'xlim', gdbridge_graphic(), 'ylim', gdbridge_graphic());
    end
    outputs = {};
    if count
      outputs = {horzcat(get(target, 'xlim'), get(target, 'ylim'))};
    end
    return
  end
  if ~isempty(given)
    value = given{1};
    if isnumeric(value) && ~isempty(regexp(name, '^.lim$', 'once')) && numel(value) ~= 2
      error('%s: LIMITS must be a 2-element vector', name);
    elseif strcmp(name, 'colormap') && ischar(value) && exist(value, 'file') && count
      value = feval(value);
    elseif ischar(value) || (isnumeric(value) && any(isinf(value(:))))
      value = gdbridge_graphic();
    end
    set(target, name, value);
  end
  outputs = {};
  if count
    outputs = {get(target, name)};
  end
end

function given = leading_numbers(given)
  given = given(1:find([~(cellfun('isnumeric', given) | cellfun('islogical', given)), true], 1) - 1);
end

function [count, data] = lines_of(name, given)
  % Return how many lines plot (X, Y, FORMAT, ...) draws and the data of the last, or fail as it does.
  count = 0;
  data = {};
  if isempty(given)
    error('Invalid call to %s', name);
  end
  while ~isempty(given)
    y = given{1};
    if ischar(y) && ~isempty(data)
      if numel(y) > 4 && ~any(y == ';')  % longer than a format, so the properties start here
        return
      end
      given(1) = [];
      continue
    elseif ~(isnumeric(y) || islogical(y))
      if iscell(y) || isstruct(y) || is_function_handle(y)
        error('%s: the data must be numeric', name);
      end
      count = NaN;
      return
    elseif numel(given) > 1 && (isnumeric(given{2}) || islogical(given{2}))
      [x, y] = given{1:2};
      given(1:2) = [];
    elseif numel(given) > 1 && isobject(given{2})
      count = NaN;
      return
    else
      x = 1:merge(isvector(y), numel(y), size(y, 1));
      given(1) = [];
    end
    count += line_count(name, x, y);
    data = {'xdata', x(:).', 'ydata', y(:).'};
  end
end

function count = line_count(name, x, y)
  if isempty(x) || isempty(y)
    count = 0;
  elseif isscalar(x) || isscalar(y)
    count = numel(x) * numel(y);
  elseif isvector(x) && any(numel(x) == size(y))
    count = numel(y) / numel(x);
  elseif isvector(y) && any(numel(y) == size(x))
    count = numel(x) / numel(y);
  elseif size_equal(x, y)
    count = size(y, 2);
  else
    error('%s: vector lengths must match, but the sizes are %dx%d and %dx%d', name, size(x)(1:2), size(y)(1:2));
  end
end

function data = points_of(name, given)
  % Return the coordinates of scatter (X, Y) or plot3 (X, Y, Z), which must be of one length.
  given = leading_numbers(given);
  given = given(1:min(end, 2 + (name(end) == '3')));
  for k = 2:numel(given)
    line_count(name, given{[1, k]});
  end
  data = [{'xdata', 'ydata', 'zdata'}(1:numel(given)); given];
end

function data = surface_of(name, given)
  % Return the heights of surf (X, Y, Z), which must fit the grid.
  given = leading_numbers(given);
  data = {};
  if numel(given) >= 3
    [x, y, z] = given{1:3};
    fits = @(v, side) size_equal(v, z) || (isvector(v) && numel(v) == size(z, side));
    if ~(fits(x, 2) && fits(y, 1))
      error('%s: rows (Z) must be the same as length (Y) and columns (Z) must be the same as length (X)', name);
    end
    data = {merge(strcmp(name, 'pcolor'), 'cdata', 'zdata'), z};
  end
end

function corners = stairs_of(x, y, varargin)
  if nargin < 2 || ischar(y)
    y = x;
    x = 1:merge(isvector(y), numel(y), size(y, 1));
  end
  if isvector(y)
    y = y(:);
  end
  if isvector(x)
    x = repmat(x(:), 1, size(y, 2));
  end
  twice = ceil((1:2 * size(y, 1)) / 2);
  corners = {x(twice(2:end), :), y(twice(1:end - 1), :)};
end

function levels = contours_of(given)
  try
    levels = contourc(given{:});
  catch  % a grid that is not rectangular, which only the real contour handles
    levels = gdbridge_graphic();
  end
end
