function value = rms(x, varargin)
  % Return the root of the mean square, with the options of mean.
  if ~nargin
    gdbridge_unset('rms');
  end
  value = sqrt(gdbridge_reduce(@mean, abs(x) .^ 2, varargin{:}));
end
