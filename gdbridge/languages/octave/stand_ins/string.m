function [text, parts] = string(value)
  % Return a value as one string or as an array of them, with the outputs of gdbridge_join.
  [text, parts] = gdbridge_join(value);
end
