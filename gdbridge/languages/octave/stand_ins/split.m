function parts = split(text, delimiter = {" ", "\t", "\n"})
  % Return the parts of a string between its delimiters, as a column.
  parts = strsplit(gdbridge_string(text), strrep(delimiter, '\', '\\'), 'CollapseDelimiters', false)';
end
