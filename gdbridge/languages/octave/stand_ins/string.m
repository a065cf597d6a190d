function [text, parts] = string(value)
  % Return a value as one string or as an array of them, with the outputs of gdbridge_join.
  if ~nargin
    gdbridge_unset('string');
  end
  [text, parts] = gdbridge_join(value);
end
