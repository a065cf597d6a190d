function columns = gdbridge_read(file)
  % COLUMNS = gdbridge_read (FILE)
  % Read a request, in the format of wire.py, into a struct of cell columns.
  fid = fopen(file, 'r');
  columns = struct();
  name_length = fread(fid, 1, 'double');
  while ~isempty(name_length)
    name = char(fread(fid, [1, name_length], 'double'));
    columns.(name) = read_list(fid);
    name_length = fread(fid, 1, 'double');
  end
  fclose(fid);
end

function items = read_list(fid, are_rows = false)
  % If the items ARE_ROWS of a cell or struct array, each stays a cell array.
  count = fread(fid, 1, 'double');
  heads = fread(fid, [3, count], 'double');
  if count > 1 && heads(1) == 1 && all(all(heads == heads(:, 1)))
    block = reshape(fread(fid, heads(2) * heads(3) * count, 'double'), heads(2), heads(3), count);
    items = num2cell(block, [1, 2])(:);
    return
  end
  items = cell(count, 1);
  for k = 1:count
    items{k} = read_item(fid, heads(1, k), heads(2:3, k)', are_rows);
  end
end

function item = read_item(fid, kind, shape, is_row)
  if kind < 7
    item = reshape(fread(fid, prod(shape) * (1 + (kind == 2)), 'double'), [shape(1) * (1 + (kind == 2)), shape(2)]);
    if kind == 2  % complex
      item = complex(item(1:2:end, :), item(2:2:end, :));
    elseif kind == 3  % text
      item = char(item);
    elseif kind == 5  % a formula
      item = as_function(char(item));
    end
    return
  end
  if kind == 14
    item = read_shaped(fid);
    return
  end
  parts = read_list(fid);
  if kind == 7 && is_row
    item = parts.';
  elseif kind == 7  % a list
    item = as_list(parts.');
  elseif kind == 8  % a record
    item = cell2struct(parts(end / 2 + 1:end), parts(1:end / 2), 1);
  elseif kind == 9  % typed
    item = reshape(builtin(parts{1}, parts{3}), parts{2}');
  else  % sparse
    [row, column] = ind2sub(parts{1}', parts{2} + 1);
    item = sparse(row, column, parts{3}, parts{1}(1), parts{1}(2));
  end
end

function item = read_shaped(fid)
  heads = fread(fid, [3, fread(fid, 1, 'double')], 'double');
  holder = read_item(fid, heads(1, 1), heads(2:3, 1)', false);
  sizes = read_item(fid, heads(1, 2), heads(2:3, 2)', false)';
  has_rows = ~strcmp(holder, 'char') && (numel(sizes) > 2 || all(sizes > 1));
  item = read_list(fid, has_rows);
  if has_rows
    item = vertcat(cell(0), item{:});
  end
  if strcmp(holder, 'char')
    item = vertcat('', item{:});
  elseif strcmp(holder, 'struct')
    item = [item{:}];
  end
  item = reshape(item, sizes);
end

function list = as_list(list)
  % Records that have the same fields make a struct array, and any other entries a cell array.
  if ~isempty(list) && all(cellfun('isclass', list, 'struct'))
    try
      list = [list{:}];
    end
  end
end

function value = as_function(gdbridge_code)
  eval(gdbridge_code);
end
