function h = gobjects(varargin)
  % Return an array of the given size for graphics handles.
  h = gdbridge_handles(zeros(varargin{:}));
end
