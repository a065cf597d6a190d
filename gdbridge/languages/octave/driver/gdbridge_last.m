function value = gdbridge_last(varargin)
  % VALUE = gdbridge_last (..., VALUE)
  % Return the last argument. It lets an anonymous function do several things in turn.
  value = varargin{end};
end
