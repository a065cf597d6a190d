function run(file)
  % Run a script in the caller's workspace. Its staged copy is in the current folder, wherever the file is.
  [~, name] = fileparts(strrep(file, '\', '/'));
  evalin('caller', name);
end
