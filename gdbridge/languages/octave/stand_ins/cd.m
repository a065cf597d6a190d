function old = cd(folder)
  % Enter the staged copy of a folder. One that does not exist is passed over, as one of another computer must be.
  if nargout
    old = pwd();
  end
  if nargin && ~isempty(copy = gdbridge_folder(folder))
    builtin('cd', copy);
  end
end
