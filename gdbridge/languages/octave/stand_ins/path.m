function current = path(varargin)
  % Return the path, or set it with staged copies in place of the user's folders.
  if nargin
    builtin('path', gdbridge_folders(varargin){:});
  end
  if nargout
    current = builtin('path');
  end
end
