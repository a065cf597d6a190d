function mustBeScalarOrEmpty(x)
  % Fail unless the value is a scalar or empty.
  if ~(numel(x) <= 1)
    error('Invalid argument: mustBeScalarOrEmpty requires that the value is a scalar or empty');
  end
end
