function run(file)
  % Run a script in the caller's workspace, from the staged copy of its folder.
  if ~nargin
    gdbridge_unset('run');
  end
  [folder, name] = fileparts(strrep(file, '\', '/'));
  start = cd(folder);
  entered = pwd();
  unwind_protect
    evalin('caller', name);
  unwind_protect_cleanup
    if ~strcmp(start, entered) && strcmp(pwd(), entered)  % a script that moves on is left where it went
      builtin('cd', start);
    end
  end_unwind_protect
end
