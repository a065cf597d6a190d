function x = readmatrix(file)
  % Return the numbers of a text file, less its header lines, with NaN for a field that is no number.
  if ~isempty(regexpi(file, '\.xls.?$', 'once'))
    error('readmatrix: Octave cannot read a spreadsheet. Save it as a .csv file');
  end
  lines = strtrim(regexp(fileread(file), '[^\r\n]*\S[^\r\n]*', 'match'));
  fields = regexp(lines, merge(any(lines{end} == ',' | lines{end} == ';'), '[,;]', '\s+'), 'split');
  x = NaN(numel(lines), max(cellfun('numel', fields)));
  for k = 1:numel(lines)
    x(k, 1:numel(fields{k})) = str2double(fields{k});
  end
  x = x(find(any(~isnan(x), 2), 1):end, :);
end
