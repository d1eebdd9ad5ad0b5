program mean
  implicit none
  integer :: count
  integer, allocatable :: numbers(:)

  read *, count
  allocate(numbers(count))
  read *, numbers
  print '(f0.6)', dble(sum(numbers)) / count
end program mean
