function [positional, named] = gdbridge_options(given, names, limit)
  % [POSITIONAL, NAMED] = gdbridge_options (GIVEN, NAMES, LIMIT)
  % Split arguments into at most LIMIT positional ones and a struct of options, whose NAMES may be cut short.
  % A struct in place of the options gives its fields.
  count = 0;
  while count < numel(given) && count < limit && ~(count + 1 < numel(given) && any(meant(given{count + 1}, names)))
    count++;
  end
  positional = given(1:count);
  given = given(count + 1:end);
  if isscalar(given) && isstruct(given{1})
    given = [fieldnames(given{1}), struct2cell(given{1})]';
  end
  named = struct();
  for k = 1:2:numel(given)
    found = meant(given{k}, names);
    if k == numel(given) || nnz(found) ~= 1
      error('Invalid argument: options are pairs of a name and a value, and the names are %s', strjoin(names, ', '));
    end
    named.(names{found}) = given{k + 1};
  end
end

function found = meant(word, names)
  found = strcmp(word, names) & ischar(word);
  if ischar(word) && ~isempty(word) && ~any(found)
    found = strncmpi(word, names, numel(word));
  end
end
