function mustBeVector(x, varargin)
  % Fail unless the value is a vector.
  if ~(isvector(x) || (nargin > 1 && isempty(x)))
    error('Invalid argument: mustBeVector requires that the value is a vector');
  end
end
