function mustBeInRange(x, low, high, varargin)
  % Fail unless every element lies between two bounds, which the options may exclude.
  excludes = @(side) any(strcmp(varargin, 'exclusive') | strcmp(varargin, ['exclude-', side]));
  if ~all(x(:) >= low & x(:) <= high) || (excludes('lower') && any(x(:) == low)) || (excludes('upper') && any(x(:) == high))
    error('Invalid argument: the value must be in the range from %g to %g', low, high);
  end
end
