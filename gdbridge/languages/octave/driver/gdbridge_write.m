function gdbridge_write(fid, name, items, present)
  % gdbridge_write (FID, NAME, ITEMS, PRESENT)
  % Write one column in the format of wire.py. The items for which PRESENT is false are absent.
  [heads, data] = encode_list(items(:), present(:), 0);
  fwrite(fid, [numel(name), double(name), heads'], 'double');
  fwrite(fid, data, 'double');
end

function [heads, data] = encode_list(items, present, depth)
  % Real matrices and rows of text are encoded all at once, and only the other items one by one.
  heights = cellfun('size', items, 1);
  flat = present & cellfun('ndims', items) == 2 & cellfun('isreal', items);
  numbers = flat & cellfun('isclass', items, 'double');
  large = find(numbers & cellfun('prodofsize', items) > 1e6);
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
      [heads(:, k), items{k}] = encode(items{k}, depth);
    end
    data = full(vertcat(items{present}));
  end
  heads = [numel(items); heads(:)];
end

function [head, data] = encode(value, depth)
  if depth > 50
    [head, data] = opaque('a value that is nested too deeply');
  elseif issparse(value) && prod(size(value)) > 1e6
    [row, column, numbers] = find(value);
    [head, data] = nested(10, {size(value), row - 1 + (column - 1) * size(value, 1), numbers}, depth);
  elseif isinteger(value) && any(abs(double(value(:))) >= flintmax())
    [head, data] = nested(11, {size(value), hexadecimal(value(:))}, depth);
  elseif (isnumeric(value) || islogical(value)) && ndims(value) > 2
    [head, data] = nested(9, {'double', size(value), double(value(:))}, depth);
  elseif isnumeric(value) || islogical(value)
    data = full(double(value(:)));
    head = [1 + iscomplex(data); size(value)'];
    if iscomplex(data)
      data = [real(data), imag(data)]'(:);
    end
  elseif ischar(value)
    [head, data] = nested(7, cellstr(value(:, :)), depth);
  elseif isstruct(value) && isscalar(value)
    [head, data] = nested(8, [fieldnames(value); struct2cell(value)], depth);
  elseif isstruct(value)
    [head, data] = encode(num2cell(value), depth);
  elseif iscell(value) && ~isvector(value) && ~isempty(value)  % a list of its rows
    [head, data] = nested(7, num2cell(value(:, :), 2), depth);
  elseif iscell(value)
    [head, data] = nested(7, value, depth);
  elseif isa(value, 'containers.Map') && is_numbered(keys(value))
    [head, data] = nested(7, values(value), depth);
  elseif isa(value, 'containers.Map')
    names = cellfun(@(key) num2str(key, 17), keys(value), 'UniformOutput', false);
    [head, data] = nested(12, [names, values(value)], depth);
  elseif is_function_handle(value)
    [head, data] = opaque('a function');
  else
    [head, data] = opaque(['an object of class ', class(value)]);
  end
end

function [head, data] = nested(kind, items, depth)
  [heads, data] = encode_list(items(:), true(numel(items), 1), depth + 1);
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
