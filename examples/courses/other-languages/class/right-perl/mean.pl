use strict;
use List::Util 'sum';

my $count = <STDIN>;
my @numbers = split ' ', <STDIN>;
print sum(@numbers) / $count, "\n";
