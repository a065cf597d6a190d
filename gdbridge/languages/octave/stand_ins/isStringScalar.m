function found = isStringScalar(value)
  % Return whether a value is one string, which is a row of characters here.
  found = ischar(value) && size(value, 1) <= 1;
end
