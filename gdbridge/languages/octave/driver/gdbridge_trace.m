function [rows_, log] = gdbridge_trace(rows_, log, loop, names)
  % [ROWS, LOG] = gdbridge_trace (ROWS, LOG)   pack the recorded passes into LOG; ROWS is room for more
  % gdbridge_trace (ROWS, LOG, LOOP, NAMES)    pack the last ones, and send the steps back
  % A cell costs some 200 bytes, so passes are packed into matrices as they come.
  value_limit = 2e7;
  sizes = cellfun('prodofsize', rows_);
  heights = cellfun('size', rows_, 1);
  is_even = all(sizes == max(sizes, [], 1) & heights == max(heights, [], 1) & cellfun('isclass', rows_, 'double'), 1);
  if nargin > 2 && isempty(log) && all(is_even & sizes(1, :))  % the usual short loop, with the least ado
    gdbridge_case('keep', ['records.', loop], size(rows_, 1));
    for j = 1:numel(names)
      gdbridge_case('keep', ['step.', loop, '.', names{j}], reshape([rows_{:, j}], sizes(1, j), []));
    end
    return
  end
  if isempty(log)
    log = struct('blocks', {cell(0, size(rows_, 2))}, 'widths', zeros(1, size(rows_, 2)), 'records', 0);
  end
  log.records += size(rows_, 1);
  block = cell(1, size(rows_, 2));
  for j = find(log.widths >= 0)
    width = max([log.widths(j); sizes(:, j)]);
    first = find(sizes(:, j) | log.widths(j), 1);  % a variable may be unset in the first passes
    values = rows_(first:end, j);
    if isempty(values)
      continue
    end
    numeric = all(cellfun('isreal', values)) || all(cellfun(@isnumeric, values));
    if ~numeric || any(sizes(first:end, j) ~= width) || width * log.records > value_limit ...
        || (log.widths(j) && width ~= log.widths(j))
      log.widths(j) = -1;
      continue
    end
    if ~all(cellfun('isclass', values, 'double')) || any(diff(heights(first:end, j)))
      values = cellfun(@(value) double(value(:)), values, 'UniformOutput', false);
    end
    block{j} = reshape(full([values{:}]), width, []);
    log.widths(j) = width;
  end
  log.blocks(end + 1, :) = block;
  if nargin < 3
    room = min([4096, 64 * log.records, ceil(1e6 / max([1, log.widths]))]);
    rows_ = cell(room, size(rows_, 2));
    return
  end
  gdbridge_case('keep', ['records.', loop], log.records);
  for j = find(log.widths > 0)
    gdbridge_case('keep', ['step.', loop, '.', names{j}], [log.blocks{:, j}]);
  end
end
