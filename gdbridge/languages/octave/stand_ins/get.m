function value = get(h, varargin)
  % Return a property of the root object, which Octave's own functions read, or else an unknown value.
  if isequal(h, 0) && nargin == 2 && ~strncmpi(varargin{1}, 'screen', 6)
    value = builtin('get', 0, varargin{1});
  else
    value = gdbridge_graphic();
  end
end
