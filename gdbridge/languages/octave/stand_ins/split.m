function parts = split(text, delimiter = {" ", "\t", "\n"})
  % Return the parts of a string between its delimiters, as a column.
  if ~nargin
    gdbridge_unset('split');
  end
  parts = strsplit(gdbridge_string(text), strrep(delimiter, '\', '\\'), 'CollapseDelimiters', false)';
end
