function source(file, varargin)
  % Run a script in the caller's workspace, as run does.
  [~, name] = fileparts(strrep(file, '\', '/'));
  evalin('caller', name);
end
