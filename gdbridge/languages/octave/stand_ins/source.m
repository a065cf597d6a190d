function source(file, varargin)
  % Run the staged copy of a script in the caller's workspace.
  if ~nargin
    gdbridge_unset('source');
  end
  [folder, name] = fileparts(strrep(file, '\', '/'));
  if isempty(copy = gdbridge_folder(folder))
    evalin('caller', name);
  else
    evalin('caller', ['builtin(''source'', ''', strrep([copy, '/', name], '''', ''''''), '.m'');']);
  end
end
