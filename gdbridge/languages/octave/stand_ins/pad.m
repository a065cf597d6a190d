function text = pad(text, varargin)
  % Lengthen each string to a given width or to the longest, on the right or on the 'left' or 'both' sides.
  if ~nargin
    gdbridge_unset('pad');
  end
  texts = gdbridge_strings(text);
  lengths = cellfun('numel', texts);
  width = [varargin(cellfun('isnumeric', varargin)), {max(lengths(:))}]{1};
  filler = [varargin(cellfun('isclass', varargin, 'char') & cellfun('numel', varargin) == 1), {' '}]{1};
  share = any(strcmp(varargin, 'left')) + any(strcmp(varargin, 'both')) / 2;
  for k = find(lengths(:) < width)'
    before = floor((width - lengths(k)) * share);
    texts{k} = [repmat(filler, 1, before), texts{k}, repmat(filler, 1, width - lengths(k) - before)];
  end
  text = gdbridge_string(texts);
end
