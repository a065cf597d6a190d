function folders = genpath(top, varargin)
  % Return a folder and those below it, as they are in the staged copy.
  folders = builtin('genpath', gdbridge_folder(top), varargin{:});
end
