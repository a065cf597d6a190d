function [heads, data] = gdbridge_encode(items, present, depth, typed)
  % [HEADS, DATA] = gdbridge_encode (ITEMS, PRESENT, DEPTH, TYPED)
  % Return a column of items as a list of wire.py. Numbers become full doubles, unless they are to stay TYPED.
  % Real matrices and rows of text are encoded all at once, and only the other items one by one.
  heights = cellfun('size', items, 1);
  flat = present & cellfun('ndims', items) == 2 & cellfun('isreal', items);
  numbers = flat & cellfun('isclass', items, 'double');
  large = find(numbers & (typed | cellfun('prodofsize', items) > 1e6));
  numbers(large(cellfun(@issparse, items(large)))) = false;
  texts = flat & cellfun('isclass', items, 'char') & heights <= 1;
  heads = [numbers + 3 * texts, heights, cellfun('size', items, 2)]' .* present';
  if all(numbers(present)) && all(heights(present) == max(heights(present)))
    data = full([items{present}]);
  elseif all(texts(present))
    data = double([items{present}]);
  else
    items(texts) = cellfun(@double, items(texts), 'UniformOutput', false);
    items(numbers | texts) = cellfun(@vec, items(numbers | texts), 'UniformOutput', false);
    for k = find(present & ~numbers & ~texts)'
      [heads(:, k), items{k}] = encode(items{k}, depth, typed);
    end
    data = full(vertcat(items{present}));
  end
  heads = [numel(items); heads(:)];
end

function [head, data] = encode(value, depth, typed)
  if depth > 50
    [head, data] = opaque('a value that is nested too deeply');
  elseif issparse(value) && (typed || prod(size(value)) > 1e6)
    [row, column, numbers] = find(value);
    [head, data] = nested(10, {size(value), row - 1 + (column - 1) * size(value, 1), numbers}, depth, false);
  elseif typed && (isinteger(value) || islogical(value) || (isa(value, 'single') && isreal(value)))
    [head, data] = nested(9, {class(value), size(value), double(value(:))}, depth, false);
  elseif isinteger(value) && any(abs(double(value(:))) >= flintmax())
    [head, data] = nested(11, {size(value), hexadecimal(value(:))}, depth, typed);
  elseif (isnumeric(value) || islogical(value)) && ndims(value) > 2
    [head, data] = nested(9, {'double', size(value), double(value(:))}, depth, typed);
  elseif isnumeric(value) || islogical(value)
    data = full(double(value(:)));
    head = [1 + iscomplex(data); size(value)'];
    if iscomplex(data)
      data = [real(data), imag(data)]'(:);
    end
  elseif typed && (ischar(value) || iscell(value) || (isstruct(value) && numel(value) > 1))
    [head, data] = shaped(value, depth);
  elseif ischar(value)
    [head, data] = nested(7, cellstr(value(:, :)), depth, typed);
  elseif isfield(value, 'gdbridge_samples')
    [head, data] = nested(13, value.gdbridge_samples, depth, typed);
  elseif isstruct(value) && isscalar(value)
    [head, data] = nested(8, [fieldnames(value); struct2cell(value)], depth, typed);
  elseif isstruct(value)
    [head, data] = encode(num2cell(value), depth, typed);
  elseif iscell(value) && ~isvector(value) && ~isempty(value)  % a list of its rows
    [head, data] = nested(7, num2cell(value(:, :), 2), depth, typed);
  elseif iscell(value)
    [head, data] = nested(7, value, depth, typed);
  elseif isa(value, 'containers.Map') && is_numbered(keys(value))
    [head, data] = nested(7, values(value), depth, typed);
  elseif isa(value, 'containers.Map')
    names = cellfun(@(key) num2str(key, 17), keys(value), 'UniformOutput', false);
    [head, data] = nested(12, [names, values(value)], depth, typed);
  elseif is_function_handle(value)
    [head, data] = opaque('a function');
  else
    [head, data] = opaque(['an object of class ', class(value)]);
  end
end

function [head, data] = shaped(value, depth)
  % An array with its class and its size, and the list of its entries or else of its rows.
  entries = value;
  if isstruct(value)
    entries = num2cell(value);
  end
  if ischar(value)
    [list, data] = nested(7, num2cell(value(:, :), 2), depth, true);
  elseif isvector(value) || isempty(value)
    [list, data] = nested(7, entries, depth, true);
  else
    [heads, rows] = cellfun(@(row) nested(7, row, depth, true), num2cell(entries(:, :), 2), 'UniformOutput', false);
    data = vertcat(numel(rows), heads{:}, rows{:});
    list = [7; numel(data); 1];
  end
  data = [3; 3; 1; numel(class(value)); 1; ndims(value); 1; list; double(class(value))'; size(value)'; data];
  head = [14; numel(data); 1];
end

function [head, data] = nested(kind, items, depth, typed)
  [heads, data] = gdbridge_encode(items(:), true(numel(items), 1), depth + 1, typed);
  data = [heads; data(:)];
  head = [kind; numel(data); 1];
end

function found = is_numbered(names)
  % Whether a map's keys count up from 0 or 1. It is then a list, as such a dict is.
  found = ~isempty(names) && ~iscellstr(names) && any(names{1} == [0, 1]) && all(diff([names{:}]) == 1);
end

function [head, data] = opaque(what)
  head = [4; 1; numel(what)];
  data = double(what(:));
end

function text = hexadecimal(values)
  negative = values < 0;
  sizes = uint64(values);
  sizes(negative) = uint64(-(values(negative) + 1)) + 1;  % -intmin would saturate
  text = sprintf('%c%x%08x ', [43 + 2 * negative, double(bitshift(sizes, -32)), double(bitand(sizes, 2^32 - 1))]');
end
