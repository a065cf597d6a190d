function mustBeTextScalar(x)
  % Fail unless the value is one piece of text.
  if ~(ischar(gdbridge_string(x)))
    error('Invalid argument: mustBeTextScalar requires that the value is one piece of text');
  end
end
