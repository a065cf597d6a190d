function varargout = rmpath(varargin)
  % Take the staged copies of folders off the path.
  [varargout{1:nargout}] = builtin('rmpath', gdbridge_folders(varargin){:});
end
