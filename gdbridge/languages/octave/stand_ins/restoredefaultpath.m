function restoredefaultpath()
  % Go back to the path that the run started with, which holds the driver.
  gdbridge_path();
end
