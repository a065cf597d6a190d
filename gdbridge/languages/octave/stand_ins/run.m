function run(file)
  % Run a script in the caller's workspace. Its staged copy is in the current folder, wherever the file is.
  if ~nargin
    gdbridge_unset('run');
  end
  [~, name] = fileparts(strrep(file, '\', '/'));
  evalin('caller', name);
end
