function old = cd(varargin)
  % Treat a folder as addpath does. The current folder holds the staged code, so it must stay current.
  if nargout
    old = pwd();
  end
  addpath(varargin{:});
end
