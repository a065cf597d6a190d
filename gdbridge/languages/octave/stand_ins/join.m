function text = join(texts, delimiter = ' ', dimension = [])
  % Join strings along a dimension, by default the last that is longer than one.
  if ~nargin
    gdbridge_unset('join');
  end
  texts = gdbridge_strings(texts);
  if isnumeric(delimiter)
    [delimiter, dimension] = deal(' ', delimiter);
  end
  if isempty(dimension)
    dimension = max([1, find(size(texts) ~= 1)]);
  end
  joined = @(row) strjoin(row(:)', strrep(delimiter, '\', '\\'));
  places = num2cell(reshape(1:numel(texts), size(texts)), dimension);
  text = gdbridge_string(cellfun(@(k) joined(texts(k)), places, 'UniformOutput', false));
end
