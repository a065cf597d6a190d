function source(file, varargin)
  % Run a script in the caller's workspace, as run does.
  if ~nargin
    gdbridge_unset('source');
  end
  [~, name] = fileparts(strrep(file, '\', '/'));
  evalin('caller', name);
end
