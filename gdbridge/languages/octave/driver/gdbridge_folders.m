function given = gdbridge_folders(given)
  % GIVEN = gdbridge_folders (GIVEN)
  % Return the arguments of addpath, rmpath or path with the user's folders replaced by their copies.
  % Folders that do not exist are left out. Octave's own, and those that its `pkg` adds, stay as they are.
  if any(strcmp({dbstack().name}, 'pkg'))
    return
  end
  present = regexp(builtin('path'), ['[^', pathsep(), ']+'], 'match');
  for k = find(cellfun('isclass', given, 'char') & ~strcmp(given, '-end') & ~strcmp(given, '-begin'))
    copies = '';
    for name = regexp(given{k}, ['[^', pathsep(), ']+'], 'match')
      copy = name{1};
      if strcmp(copy, '.') || ~any(strcmp(copy, present))
        copy = gdbridge_folder(copy);
      end
      if ~isempty(copy)
        copies = [copies, pathsep(), copy];
      end
    end
    given{k} = copies(2:end);
  end
end
