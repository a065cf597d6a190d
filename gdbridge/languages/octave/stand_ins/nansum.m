function value = nansum(x, varargin)
  % Return the sum of the elements that are not NaN.
  value = gdbridge_reduce(@sum, x, varargin{:}, 'omitnan');
end
