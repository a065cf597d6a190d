function yes = yes_or_no(prompt = '')
  % Return whether the next --answer is yes.
  yes = strcmp(validatestring(input(prompt, 's'), {'yes', 'no'}), 'yes');
end
