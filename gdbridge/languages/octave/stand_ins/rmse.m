function value = rmse(forecast, actual, varargin)
  % Return the root of the mean square difference, with the options of mean.
  if ~nargin
    gdbridge_unset('rmse');
  end
  value = rms(forecast - actual, varargin{:});
end
