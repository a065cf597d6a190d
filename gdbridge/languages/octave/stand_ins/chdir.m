function varargout = chdir(varargin)
  % Do as cd does.
  [varargout{1:nargout}] = cd(varargin{:});
end
