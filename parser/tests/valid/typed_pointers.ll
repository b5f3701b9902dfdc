; judge: llvm-as-15
%node = type { i32, %node* }
%word = type i32 addrspace(1)*

@head = global %node { i32 0, %node* @head }
@vtable = constant { [2 x i8*] } zeroinitializer
@slot = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @vtable, i32 0, inrange i32 0, i32 1)
@old = global i32 select (i1 icmp ult (%node* @head, %node* null), i32 mul (i32 ptrtoint (%node* @head to i32), i32 2), i32 zext (i1 true to i32))
@cast = alias i8, bitcast (%node* @head to i8*)

declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture) argmemonly

define i32 @first(%word %w, void (i8)** %callback) readonly {
  %field = getelementptr %node, %node* @head, i32 0, i32 0
  %code = load void (i8)*, void (i8)** %callback
  call void %code(i8 1)
  call void bitcast (i32 (%word, void (i8)**)* @first to void ()*)()
  call void @llvm.lifetime.start.p0i8(i64 1, i8* @cast)
  %value = load i32, %word %w
  ret i32 %value
}
