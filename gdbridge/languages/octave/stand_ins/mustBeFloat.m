function mustBeFloat(x)
  % Fail unless the value is single or double.
  if ~(isfloat(x))
    error('Invalid argument: mustBeFloat requires that the value is single or double');
  end
end
