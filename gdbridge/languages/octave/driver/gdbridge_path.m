function gdbridge_path(added)
  % gdbridge_path (ADDED)
  % Make the path what it was before any staged code changed it, with the folders in ADDED in front.
  % Without ADDED, those of the last call are used.
  persistent usual = '' front = '' wanted = '';
  mlock();  % outlives a `clear all` in the user's code
  if nargin < 1
    added = front;
  end
  if isempty(added) && isempty(front)
    return
  end
  if isempty(front)
    usual = builtin('path');
  elseif builtin('strcmp', added, front)
    restore(wanted);
    return
  else
    restore(usual);
  end
  front = added;
  if ~isempty(added)
    builtin('addpath', added);
  end
  wanted = builtin('path');
end

function restore(goal)
  % Taking off what was added is nearly always enough, and much quicker than setting the whole path.
  if builtin('strcmp', builtin('path'), goal)
    return
  end
  pattern = ['[^', pathsep(), ']+'];
  current = regexp(builtin('path'), pattern, 'match');
  extra = current(~builtin('lookup', builtin('sort', regexp(goal, pattern, 'match')), current, 'b'));
  if ~isempty(extra)
    builtin('rmpath', extra{:});
  end
  if ~builtin('strcmp', builtin('path'), goal)
    builtin('path', goal);
  end
end
