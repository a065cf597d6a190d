function gdbridge_unset(name)
  % gdbridge_unset (NAME)
  % Fail for a stand-in that is reached only because a variable of its name has not been set.
  error('%s is used before it has a value. Set it first', name);
end
