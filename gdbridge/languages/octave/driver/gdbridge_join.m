function [text, parts] = gdbridge_join(varargin)
  % [TEXT, PARTS] = gdbridge_join (A, B, ...)
  % Return A + B + ... for MATLAB's strings. One string is a row of characters, and several are a cell array.
  % PARTS has a row for each string, with the values that went into it.
  if nargin > 1 && all(cellfun('isnumeric', varargin))  % a variable that is a string only at times
    text = plus(varargin{:});
    parts = {};
    return
  end
  text = {''};
  for k = 1:nargin
    value = varargin{k};
    if isobject(value)
      text = value;
      parts = {};
      return
    elseif ischar(value)
      value = merge(size(value, 1) > 1, num2cell(value, 2), {value});
    elseif ~iscell(value)
      value = num2cell(value);
    end
    places{k} = reshape(1:numel(value), size(value));
    varargin{k} = value;
    text = cell(size(zeros(size(text)) + places{k}));
  end
  parts = cell(numel(text), nargin);
  for k = 1:nargin
    parts(:, k) = varargin{k}(places{k} + zeros(size(text)))(:);
  end
  words = cellfun(@written, parts, 'UniformOutput', false);
  for k = 1:numel(text)
    text{k} = ['', words{k, :}];
  end
  text = gdbridge_string(text);
end

function text = written(value)
  if islogical(value)
    text = merge(value, 'true', 'false');
  else
    text = num2str(value);
  end
end
