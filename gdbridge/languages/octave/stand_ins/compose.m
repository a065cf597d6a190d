function [text, parts] = compose(template, varargin)
  % Format each row of the arrays as sprintf does. PARTS has a row for each string, with the arguments that make it.
  parts = cell(1, 0);
  for value = varargin
    each = value{1};
    if ischar(each)
      each = {each};
    elseif ~iscell(each)
      each = num2cell(each);
    end
    height = max(size(parts, 1), size(each, 1));
    parts = [repmat(parts, height / size(parts, 1), 1), repmat(each, height / size(each, 1), 1)];
  end
  height = size(parts, 1);
  slots = nnz(strrep(template, '%%', '') == '%');
  if slots && ~mod(size(parts, 2), slots)  % a long row uses the template several times
    parts = reshape(parts.', slots, []).';
  end
  parts = [repmat({template}, size(parts, 1), 1), parts];
  text = arrayfun(@(k) sprintf(parts{k, :}), 1:size(parts, 1), 'UniformOutput', false);
  text = gdbridge_string(reshape(text, [], height).');
end
