function varargout = gdbridge_reduce(reducer, x, varargin)
  % [...] = gdbridge_reduce (@sum, X, ...)
  % Call a function such as sum, max or std with MATLAB's options 'all', 'omitnan', 'includenan' and 'reverse'.
  name = func2str(reducer);
  has = @(words) builtin('any', isfield(cell2struct(words', words), varargin(cellfun('isclass', varargin, 'char'))));
  [whole, omits, includes, backwards] = deal(has({'all'}), has({'omitnan'}), has({'includenan'}), has({'reverse'}));
  for word = {'all', 'omitnan', 'includenan', 'reverse', 'forward', 'linear'}
    varargin(strcmp(varargin, word{1})) = [];
  end
  is_extreme = strcmp(name, 'max') || strcmp(name, 'min');
  if is_extreme && ~isempty(varargin) && ~isempty(varargin{1})  % the larger of two arrays
    varargout = {reducer(x, varargin{1})};
    varargout{1}(includes & (isnan(x) | isnan(varargin{1}))) = NaN;
    return
  end

  before = {};  % what comes between X and the dimension
  if is_extreme || strcmp(name, 'std') || strcmp(name, 'var')
    before = {merge(is_extreme, [], 0)};
    if ~isempty(varargin) && ~isempty(varargin{1})
      before = varargin(1);
    end
    varargin = varargin(2:end);
  end
  if whole
    x = x(:);
  end
  dimension = find([size(x) ~= 1, true], 1);
  if ~isempty(varargin) && isnumeric(varargin{1})
    dimension = varargin{1};
    varargin(1) = [];
  end
  call = @(x, dimension) reducer(x, before{:}, dimension, varargin{:});

  if omits && ~isempty(regexp(name, 'sum|prod', 'once'))
    x(isnan(x)) = name(end) == 'd';
  elseif omits && ~is_extreme && builtin('any', isnan(x(:)))
    varargout = {cellfun(@(slice) of_numbers(call, slice(~isnan(slice))), num2cell(x, dimension))};
    return
  end
  if backwards
    varargout = {flip(call(flip(x, dimension), dimension), dimension)};
  else
    [varargout{1:nargout + ~nargout}] = call(x, dimension);
  end
  if includes && is_extreme
    [found, place] = max(isnan(x), [], dimension);
    varargout{1}(found) = NaN;
    if nargout > 1
      varargout{2}(found) = place(found);
    end
  end
end

function value = of_numbers(call, numbers)
  value = NaN;
  if ~isempty(numbers)
    value = call(numbers(:), 1);
  end
end
