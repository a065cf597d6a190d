function value = nanmean(x, varargin)
  % Return the mean of the elements that are not NaN.
  value = gdbridge_reduce(@mean, x, varargin{:}, 'omitnan');
end
