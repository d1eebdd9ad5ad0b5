program mean
  implicit none
  integer :: count
  integer, allocatable :: numbers(:)

  read *, count
  allocate(numbers(count))
  read *, numbers
  print '(i0)', sum(numbers) / count
end program mean
