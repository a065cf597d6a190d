function varargout = addpath(varargin)
  % Put the staged copies of folders on the path.
  [varargout{1:nargout}] = builtin('addpath', gdbridge_folders(varargin){:});
end
